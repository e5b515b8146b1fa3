import type { ReactNode } from 'react';
import { OperationPage } from '@/components/operations/OperationPage';

export const metadata = { title: 'Operation' };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <OperationPage key={id} id={id} />;
}
