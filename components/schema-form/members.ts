import type { ComponentType } from 'react';
import type { InputProps } from './TextInput';

/** A schema nests, so an object, a list or a map is handed the components that draw its members. */
export interface MembersProps extends InputProps {
  Control: ComponentType<InputProps>;
  Field: ComponentType<InputProps>;
}
