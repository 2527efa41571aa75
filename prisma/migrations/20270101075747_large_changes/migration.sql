-- CreateTable
CREATE TABLE "LargeChange" (
    "projectId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "input" JSONB NOT NULL,
    "userId" TEXT,
    "roles" "Role"[],
    "ids" INTEGER[],
    "doneUpTo" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "LargeChange_pkey" PRIMARY KEY ("projectId")
);

-- AddForeignKey
ALTER TABLE "LargeChange" ADD CONSTRAINT "LargeChange_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Waits its turn for an advisory lock, but only so long: whoever comes later waits behind it.
CREATE FUNCTION lock_within(lock_key int, id int, milliseconds int) RETURNS boolean
LANGUAGE plpgsql VOLATILE SET lock_timeout = 0 AS $$
BEGIN
  PERFORM set_config('lock_timeout', milliseconds::text, TRUE);
  PERFORM pg_advisory_xact_lock(lock_key, id);
  RETURN TRUE;
EXCEPTION WHEN lock_not_available THEN
  RETURN FALSE;
END
$$;
