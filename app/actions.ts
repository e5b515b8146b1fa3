'use server';

import { headers } from 'next/headers';
import type { Actions } from '@/lib/api/actions';
import { serverActions } from '@/server/http/action-bridge';

export const preview: Actions['preview'] = async (request) =>
  serverActions().preview(await headers(), request);

export const apply: Actions['apply'] = async (request) => serverActions().apply(await headers(), request);

export const reviewInGit: Actions['reviewInGit'] = async (request) =>
  serverActions().reviewInGit(await headers(), request);

export const propose: Actions['propose'] = async (request) =>
  serverActions().propose(await headers(), request);

export const planOperation: Actions['planOperation'] = async (request) =>
  serverActions().planOperation(await headers(), request);

export const reviewSteps: Actions['reviewSteps'] = async (request) =>
  serverActions().reviewSteps(await headers(), request);

export const startOperation: Actions['startOperation'] = async (request) =>
  serverActions().startOperation(await headers(), request);

export const steerOperation: Actions['steerOperation'] = async (request) =>
  serverActions().steerOperation(await headers(), request);
