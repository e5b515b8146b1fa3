import type { ReactNode } from 'react';

export const PodDiagnosis: (props: { namespace: string; name: string }) => ReactNode = () => null;
