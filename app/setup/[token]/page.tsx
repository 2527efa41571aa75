export { default, metadata } from '../../join/[token]/page';
