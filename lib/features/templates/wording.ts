import { count, nameList } from '@/lib/base/text';
import { describeTemplateUser } from '@/lib/capi/wording';
import type { Wording } from '@/lib/plan/kinds';
import { namesOf } from '@/lib/plan/subject';
import type { TemplateKinds } from './kinds';

export const TEMPLATE_WORDING: Wording<TemplateKinds> = {
  findings: {
    'use-unknown/templates': ({ message }) => `Cannot tell whether the templates are in use. ${message}`,
    'in-use/template': ({ users }, template) =>
      `${nameList(namesOf(template))} is in use by ${nameList(users.map(describeTemplateUser))}.`,
  },
  actions: {
    'delete-templates': (_, { length }) => ({
      title: `Delete ${count(length, 'template')}`,
      accepted: `Deleted ${count(length, 'template')}`,
    }),
  },
};
