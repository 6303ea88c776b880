# Model-written and model-labelled. Keyword queries of the kind a coding agent sends,
# over samples/: 20 answered and 4 absent. Paths are relative to samples/.
thresholds:
  max_weak: 0.1
  min_first_hit_rate: 0.95
  max_tokens: 400
queries:
  - {query: "offset_x_mm", expect: "docs/print.md#纸张设置"}
  - {query: "配置 热加载 重启", expect: "docs/config.md#热加载"}
  - {query: "Idempotency-Key header", expect: "docs/api/conventions.md#idempotency"}
  - {query: "webhook HMAC signature", expect: "docs/api/webhooks.md#verifying-signatures"}
  - {query: "hold_token", expect: "docs/api/appointments.md#号源锁定"}
  - {query: "处方 作废 clone", expect: "docs/api/prescriptions.md#作废与重开"}
  - {query: "医保 超时 冲正", expect: "docs/api/insurance.md#超时与冲正"}
  - {query: "INS-7006", expect: "docs/registry/error-codes.md#错误码表"}
  - {query: "追溯码 重复", expect: "docs/registry/error-codes.md#错误码表"}
  - {query: "QueuePool limit reached", expect: "docs/runbooks/postgres.md#connection-exhaustion"}
  - {query: "redis maxmemory eviction", expect: "docs/runbooks/redis.md#memory-pressure"}
  - {query: "alembic multiple heads", expect: ".agents/skills/db-migration/SKILL.md#multiple-heads"}
  - {query: "row level security policy", expect: "docs/decisions/0001-tenancy.md#decision"}
  - {query: "outbox SKIP LOCKED", expect: "docs/decisions/0003-outbox.md#decision"}
  - {query: "金额 舍入 折扣分摊", expect: "docs/decisions/0002-money.md#舍入规则"}
  - {query: "FEFO 批次 发药", expect: "docs/decisions/0004-batches.md#决定"}
  - {query: "短信 备用通道 切换", expect: "docs/runbooks/sms.md#通道切换"}
  - {query: "日志 手机号 脱敏", expect: ".cursor/rules/patient-privacy.mdc#日志脱敏"}
  - {query: "sqlalchemy N+1 selectinload", expect: ".cursor/rules/backend.mdc#loading-relations"}
  - {query: "库存 预占 释放", expect: "docs/runbooks/stock.md#预占未释放"}

  - {query: "kafka rebalancing", absent: true}
  - {query: "graphql schema federation", absent: true}
  - {query: "DICOM 影像 归档", absent: true}
  - {query: "视频问诊 WebRTC", absent: true}
