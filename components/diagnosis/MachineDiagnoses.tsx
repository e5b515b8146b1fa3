import type { ReactNode } from 'react';

export const MachineDiagnoses: (props: { machine: string }) => ReactNode = () => null;
