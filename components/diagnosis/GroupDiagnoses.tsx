import type { ReactNode } from 'react';

export const GroupDiagnoses: (props: { group: string }) => ReactNode = () => null;
