import type { NextRequest, NextResponse } from 'next/server';
import { activeSettings } from '@/server/active-settings';
import { admit } from '@/server/auth/gate';

export function proxy(request: NextRequest): Promise<NextResponse> {
  return admit(request, activeSettings());
}
