export { checkTemplateSpec, templateWarnings } from './check';
export { imageWarnings, proposeImage, type ImageOption } from './images';
export { imagePath } from './parameters';
export { providerName, templateNameLimit } from './registry';
export { describeSize, describeTemplateField, summariseTemplate, type TemplateSummary } from './summary';
