import { z } from 'zod';
import { route } from '@/server/http/route';
import { describeConsole } from '@/server/queries/console';

export const GET = route(z.object({}), describeConsole);
