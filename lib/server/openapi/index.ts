export { getOpenApi } from './get-openapi';
