export { HalprofError, type Status } from './format/errors.js';
