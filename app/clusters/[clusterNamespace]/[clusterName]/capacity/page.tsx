export { CapacityPage as default } from '@/components/capacity/CapacityPage';

export const metadata = { title: 'Capacity' };
