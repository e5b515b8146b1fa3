import type { TemplateUser } from '@/lib/capi/template-use';
import type { NoParams } from '@/lib/plan/kinds';

export interface TemplateKinds {
  findings: {
    /** `message` quotes the API server. */
    'use-unknown/templates': { message: string };
    'in-use/template': { users: TemplateUser[] };
  };
  actions: {
    'delete-templates': NoParams;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    templates: TemplateKinds;
  }
}
