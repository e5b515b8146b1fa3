export { NodesPage as default } from '@/components/nodes/NodesPage';

export const metadata = { title: 'Nodes' };
