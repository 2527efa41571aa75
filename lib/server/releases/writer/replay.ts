export * from '@/lib/formats/release/replay-line';
