import { route } from '@/server/http/route';
import { listPlaces, placeQuerySchema } from '@/server/queries/places';

export const GET = route(placeQuerySchema, listPlaces);
