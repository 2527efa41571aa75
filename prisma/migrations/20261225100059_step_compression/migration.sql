-- The default method, pglz, is most of the database's work in an import. A server built without
-- LZ4 keeps it.
DO $$
BEGIN
  ALTER TABLE "Step" ALTER COLUMN "parts" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  NULL;
END $$;
