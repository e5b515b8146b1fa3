export { ActivityPage as default } from '@/components/activity/ActivityPage';

export const metadata = { title: 'Activity' };
