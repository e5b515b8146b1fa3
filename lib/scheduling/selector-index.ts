import { remembered } from '@/lib/base/collections';
import type { StringMap } from '@/lib/kube/object';
import type { Selector } from '@/lib/kube/selector';

/** Items filed under one label that their selector demands, so that a pod is not tested against them all. */
export class SelectorIndex<Item> {
  private readonly byLabel = new Map<string, Map<string, Item[]>>();
  private readonly others: Item[] = [];

  add(selector: Selector, item: Item): void {
    const demanded = selector.find(({ operator }) => operator === 'In');
    if (!demanded) return void this.others.push(item);
    const byValue = remembered(this.byLabel, demanded.key, () => new Map());
    for (const value of new Set(demanded.values)) remembered(byValue, value, () => []).push(item);
  }

  /** Every item whose selector matches the labels, once, among some whose selector does not. */
  candidatesFor(labels: StringMap): Item[] {
    let found = this.others;
    for (const key in labels) {
      const items = this.byLabel.get(key)?.get(labels[key] ?? '');
      if (items) found = found.concat(items);
    }
    return found;
  }
}
