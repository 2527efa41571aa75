-- CreateTable
CREATE TABLE "RunWords" (
    "runId" INTEGER NOT NULL,
    "projectId" INTEGER NOT NULL,
    "words" tsvector,

    CONSTRAINT "RunWords_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE INDEX "RunWords_words_idx" ON "RunWords" USING GIN ("words");

-- AddForeignKey
ALTER TABLE "RunWords" ADD CONSTRAINT "RunWords_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The planner sees a small table, since the words are stored out of line, and would read them all.
CREATE FUNCTION runs_with_words(project int, query tsquery) RETURNS int[]
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
  SELECT ARRAY(SELECT "runId" FROM "RunWords" WHERE "projectId" = project AND words @@ query)
$$;
