export { FleetPage as default } from '@/components/fleet/FleetPage';

export const metadata = { title: 'Fleet' };
