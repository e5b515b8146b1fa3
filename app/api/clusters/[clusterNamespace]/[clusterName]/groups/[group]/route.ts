import { clusterRoute } from '@/server/http/route';
import { groupFormQuerySchema, readGroupForm } from '@/server/queries/group-form';

export const GET = clusterRoute(groupFormQuerySchema, readGroupForm);
