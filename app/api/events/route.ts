import { eventStream } from '@/server/http/events';

export const GET = eventStream;
