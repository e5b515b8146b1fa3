export { ClustersPage as default } from '@/components/clusters/ClustersPage';

export const metadata = { title: 'Clusters' };
