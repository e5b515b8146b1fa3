export { UnidentifiedPage as default } from '@/components/nodes/UnidentifiedPage';

export const metadata = { title: 'Unidentified Nodes' };
