import { z } from 'zod';

export const groupFormQuerySchema = z.object({ group: z.string(), kind: z.string().optional() });
