export { OperationsPage as default } from '@/components/operations/OperationsPage';

export const metadata = { title: 'Operations' };
