import { describe, expect, it } from 'vitest';
import { imageWarnings, proposeImage } from './images';
import { describeTemplateWarning } from './wording';

describe('imageWarnings', () => {
  const group = { version: 'v1.34.3', otherImages: ['ubuntu-2404-kube-v1.34.3', 'fd8abc'] };

  it.each([
    'ubuntu-2204-kube-v1.34.3',
    'ubuntu-k8s-1-34',
    'ubuntu-22.04.1-20',
    'ami-0a1-33b',
    'shturval-2.15',
    'salt-base',
    '',
  ])('has none for %j', (image) => {
    expect(imageWarnings(image, group)).toEqual([]);
  });

  it.each([
    ['ubuntu-2404-kube-v1.33.1', 'image/other-version', 'Kubernetes v1.33.1, but the group runs v1.34.3'],
    ['Ubuntu_K8s_1_34_2', 'image/other-version', 'Kubernetes v1.34.2'],
    ['redos8-shturval-2.15', 'image/other-os', 'another OS than the rest of the cluster, which runs ubuntu'],
    ['RockyLinux-9', 'image/other-os', 'another OS'],
  ])('warns of %s', (image, kind, words) => {
    const warnings = imageWarnings(image, group);
    expect(warnings).toMatchObject([{ kind, params: { image } }]);
    expect(describeTemplateWarning(warnings[0])).toContain(words);
  });
});

describe('proposeImage', () => {
  const images = ['flatcar-kube-v1.35.0', 'ubuntu-kube-v1.35.1', 'ubuntu-kube-v1.35.0'].map((value) => ({
    value,
  }));

  it('stays in the family, and with the exact version', () => {
    expect(proposeImage('ubuntu-kube-v1.34.3', 'v1.35.0', images)).toBe('ubuntu-kube-v1.35.0');
    expect(proposeImage('ubuntu-kube-v1.34.3', 'v1.35.2', images)).toBeUndefined();
    expect(proposeImage('ubuntu-custom', 'v1.35.0', images)).toBeUndefined();
  });

  it('prefers the image that the platform has prepared for the version, whatever its name', () => {
    const prepared = [...images, { value: 'redos-golden', version: '1.35.0' }];
    expect(proposeImage('ubuntu-kube-v1.34.3', 'v1.35.0', prepared)).toBe('redos-golden');
    expect(proposeImage('ubuntu-kube-v1.34.3', 'v1.35.1', prepared)).toBe('ubuntu-kube-v1.35.1');
  });

  it('goes by name where images are stored by ID', () => {
    const byId = [
      { value: 'fd1', label: 'ubuntu-k8s-1-34' },
      { value: 'fd2', label: 'ubuntu-k8s-1-35' },
    ];
    expect(proposeImage('fd1', 'v1.35.4', byId)).toBe('fd2');
  });
});
