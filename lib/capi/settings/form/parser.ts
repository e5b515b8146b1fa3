import type { Path } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import type { Reader } from './readers';

/** Reads a form's texts, and collects each problem at its field. */
export class FormParser {
  readonly problems: FieldProblem[] = [];

  complain(path: Path, message: string): void {
    this.problems.push({ path, message });
  }

  read<Value>(path: Path, reader: Reader<Value>, text: string, whenEmpty?: string): Value | null {
    const reading = reader(text);
    const value = 'value' in reading ? reading.value : null;
    if ('problem' in reading) this.complain(path, reading.problem);
    else if (value === null && whenEmpty) this.complain(path, whenEmpty);
    return value;
  }
}
