export { PodsPage as default } from '@/components/pods/PodsPage';

export const metadata = { title: 'Pods' };
