export { createDemo } from './create-demo';
