export { ResourcesPage as default } from '@/components/resources/ResourcesPage';

export const metadata = { title: 'Custom Resources' };
