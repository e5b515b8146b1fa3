export { GroupsPage as default } from '@/components/groups/GroupsPage';

export const metadata = { title: 'Node Groups' };
