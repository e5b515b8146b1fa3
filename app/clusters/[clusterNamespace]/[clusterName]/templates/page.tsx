export { TemplatesPage as default } from '@/components/templates/TemplatesPage';

export const metadata = { title: 'InfraMachineTemplates' };
