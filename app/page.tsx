import { redirect } from 'next/navigation';
import { pageUrl } from '@/lib/api/urls';

export default function Home(): never {
  redirect(pageUrl.clusters());
}
