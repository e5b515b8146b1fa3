import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { NodePage } from '@/components/nodes/page/NodePage';

interface Props {
  params: Promise<{ node: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).node };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  const { node } = await params;
  return <NodePage key={node} name={node} />;
}
