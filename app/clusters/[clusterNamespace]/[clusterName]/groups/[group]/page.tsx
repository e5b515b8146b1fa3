import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { GroupPage } from '@/components/groups/page/GroupPage';

interface Props {
  params: Promise<{ group: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).group };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  const { group } = await params;
  return <GroupPage key={group} name={group} />;
}
