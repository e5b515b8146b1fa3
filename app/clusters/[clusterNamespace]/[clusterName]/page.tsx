import { redirect } from 'next/navigation';
import { pageUrl } from '@/lib/api/urls';

interface Props {
  params: Promise<{ clusterNamespace: string; clusterName: string }>;
}

export default async function ClusterHome({ params }: Props): Promise<never> {
  const { clusterNamespace, clusterName } = await params;
  redirect(pageUrl.home({ namespace: clusterNamespace, name: clusterName }));
}
