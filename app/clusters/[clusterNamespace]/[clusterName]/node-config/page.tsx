export { NodeConfigPage as default } from '@/components/node-config/NodeConfigPage';

export const metadata = { title: 'Node Configuration' };
