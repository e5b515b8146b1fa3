export { PlacementPage as default } from '@/components/placement/PlacementPage';

export const metadata = { title: 'Placement' };
