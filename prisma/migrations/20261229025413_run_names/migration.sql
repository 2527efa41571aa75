-- CreateIndex
CREATE INDEX "Run_projectId_sourceId_idx" ON "Run"("projectId", "sourceId");
