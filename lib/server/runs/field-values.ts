export * from '../labels/field-values';
