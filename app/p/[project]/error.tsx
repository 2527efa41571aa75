'use client';

// Here too, so that the project's tabs stay on the screen.
export { default } from '../../error';
