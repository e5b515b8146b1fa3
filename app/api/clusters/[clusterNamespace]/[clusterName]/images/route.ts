import { clusterRoute } from '@/server/http/route';
import { imageQuerySchema, listImages } from '@/server/queries/images';

export const GET = clusterRoute(imageQuerySchema, listImages);
