-- Taking the next dispute first gives back the caller's last, without reading the whole backlog.
CREATE INDEX "Run_ruling_leases_idx" ON "Run" ("projectId", "rulingLeaseUserId")
  WHERE "rulingLeaseUserId" IS NOT NULL;
