import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DATA, FAILING, RENDERED } from '@/testing/go-template-cases';
import { Budget, TemplateFailure, UnsupportedTemplate } from './limits';
import { renderGoTemplate } from './render';

const render = (template: string, data: unknown = DATA) =>
  renderGoTemplate(template, data, new Budget(200_000));

test.each(RENDERED)('%j gives the text that Go gives', (template, text) => {
  expect(render(template)).toBe(text);
});

test.each(FAILING)('%j fails as it does in Go', (template, problem) => {
  expect(() => render(template)).toThrow(new TemplateFailure(problem));
});

test.each([
  ['{{ genCA "a" 1 }}', 'the function genCA'],
  ['{{ constructor "return 1" }}', 'the function constructor'],
  ['{{ (semver .version).IncMinor }}', 'the method IncMinor'],
  ['{{ printf "%e" .ratio }}', 'printf with %e and a value of type float64'],
  ['{{ int "0x10" }}', 'a number in an unusual notation'],
  ['{{ trunc 1 "é" }}', 'a part of a text that is not ASCII'],
  ['{{ if .on }}', 'the syntax at if'],
  ['{{ .name', 'an action that is not complete'],
])('%j is not guessed at', (template, feature) => {
  expect(() => render(template)).toThrow(new UnsupportedTemplate(feature));
});

test.each([
  ['a huge range', '{{ range 999999999999 }}{{ end }}'],
  ['nested ranges', '{{ range 999 }}{{ range 999 }}{{ range 999 }}{{ end }}{{ end }}{{ end }}'],
  ['a text that doubles', '{{ $a := "a" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}'],
  ['a list that doubles', '{{ $a := list }}{{ range 99 }}{{ $a = list $a $a }}{{ end }}'],
  ['a huge repetition', '{{ repeat 999999999 "a" }}'],
  ['a huge replacement', '{{ $a := repeat 99999 "a" }}{{ replace "a" $a $a }}'],
  ['a huge regular expression', '{{ regexMatch "(a?){999}b" (repeat 99999 "a") }}'],
  ['endless recursion', '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}'],
  ['a map that holds itself', '{{ toJson (set .labels "self" .labels) }}'],
  ['deep parentheses', `{{ ${'('.repeat(9999)}1${')'.repeat(9999)} }}`],
])('%s is given up', (_, template) => {
  expect(() => render(template)).toThrow(UnsupportedTemplate);
});

test('a template cannot change the data that it is given', () => {
  const data = { labels: { a: 'b' } };
  expect(render('{{ set .labels "__proto__" (dict "c" 1) }}', data)).toBe('map[__proto__:map[c:1] a:b]');
  expect(data).toStrictEqual({ labels: { a: 'b' } });
});

test('any text gives a result or one of the two known errors', () => {
  const words = [...RENDERED, ...FAILING].flatMap(([template]) => template.split(' '));
  const templates = fc
    .array(fc.constantFrom(...words), { maxLength: 6 })
    .map((parts) => `{{ ${parts.join(' ')} }}`);
  const isHandled = (template: string) => {
    try {
      return typeof render(template) === 'string';
    } catch (error) {
      return error instanceof TemplateFailure || error instanceof UnsupportedTemplate;
    }
  };
  fc.assert(fc.property(templates, isHandled), { seed: 1, numRuns: 1000 });
});
