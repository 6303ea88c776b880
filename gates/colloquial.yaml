# Model-written and model-labelled. Spoken, symptom-first questions over samples/,
# worded as by a colleague who has not read the docs: 45 answered (30 Chinese, 15 English)
# and 8 absent. The same model wrote the docs. Paths are relative to samples/.
thresholds:
  max_weak: 0.55
  min_hit_rate: 0.5
  max_tokens: 400
queries:
  # Chinese question, Chinese doc
  - {query: "打出来是歪的", expect: "docs/print.md#纸张设置"}
  - {query: "病人名字里有个字印出来是个小方块", expect: "docs/print.md#字体与生僻字"}
  - {query: "按了打印机器一点动静都没有", expect: ["docs/print.md#打印链路", "docs/registry/error-codes.md#错误码表"]}
  - {query: "方子被病人弄丢了，能再出一张吗", expect: "docs/print.md#补打"}
  - {query: "参数我明明改了，怎么跑的还是老样子", expect: ["docs/config.md#热加载", "docs/config.md#来源与优先级"]}
  - {query: "这个新东西想先只给一两家店试试", expect: "docs/config.md#功能开关"}
  - {query: "俩人同时抢一个点儿，会不会都约上", expect: "docs/api/appointments.md#号源锁定"}
  - {query: "大夫明天临时来不了，约好的那些人咋办", expect: "docs/api/appointments.md#停诊"}
  - {query: "有人放了几回鸽子，现在手机上挂不了号了", expect: ["docs/api/appointments.md#取消与爽约", "docs/registry/error-codes.md#错误码表"]}
  - {query: "药开错了，大夫已经签完字改不动了", expect: ["docs/api/prescriptions.md#作废与重开", "docs/registry/error-codes.md#错误码表"]}
  - {query: "高血压的老人想一次拿三个月的药行不行", expect: "docs/api/prescriptions.md#有效期与用量上限"}
  - {query: "刷医保一直转圈，也不知道钱划走没有", expect: "docs/api/insurance.md#超时与冲正"}
  - {query: "这个药按说能报的，怎么全让病人自己掏了", expect: "docs/api/insurance.md#目录对照"}
  - {query: "医保局那边多出来一笔，咱们这儿查不到", expect: "docs/runbooks/insurance-reconcile.md#单边账"}
  - {query: "有个阿姨说她从来收不到我们的消息，别人都正常", expect: "docs/runbooks/sms.md#单个号码未送达"}
  - {query: "被投诉了，大半夜发消息把人吵醒", expect: "docs/runbooks/sms.md#发送时段"}
  - {query: "就发了一条短信怎么扣了两条的钱", expect: ".agents/skills/sms-template/SKILL.md#长度与计费"}
  - {query: "架子上明明还有药，开的时候非说不够", expect: ["docs/runbooks/stock.md#预占未释放", "docs/runbooks/stock.md#账实不符"]}
  - {query: "病人只要几片不要一整盒，能卖吗", expect: "docs/runbooks/stock.md#拆零与单位换算"}
  - {query: "药厂说有批货有问题，怎么知道都卖给谁了", expect: "docs/decisions/0004-batches.md#召回追溯"}
  - {query: "一项项加起来跟总数差一分钱", expect: "docs/decisions/0002-money.md#舍入规则"}
  - {query: "人家手机上钱都付了，我们这边还显示没交", expect: "docs/guides/billing.md#支付掉单"}
  - {query: "下班数钱发现抽屉里少了二十块", expect: "docs/guides/billing.md#日结"}
  - {query: "同一个人在系统里冒出来两个", expect: "docs/guides/patients.md#合并重复档案"}
  - {query: "前台小姑娘不干了，她那个号怎么处理", expect: "docs/guides/permissions.md#员工离职"}
  - {query: "能不能查出来是谁偷偷动了价钱", expect: "docs/guides/permissions.md#审计日志"}
  - {query: "从老软件搬过来的名单全成了看不懂的符号", expect: "docs/guides/new-clinic.md#导入历史数据"}

  # Chinese question, English doc
  - {query: "刚发的版本炸了，怎么退回去", expect: "docs/runbooks/deploy.md#rollback"}
  - {query: "手滑把线上数据删了，还找得回来吗", expect: "docs/runbooks/postgres.md#point-in-time-recovery"}
  - {query: "字还没打完，一敲回车表单就交上去了", expect: ".cursor/rules/frontend.mdc#keyboard-and-ime"}

  # English question, English doc
  - {query: "people keep getting kicked back to the login page all over the place", expect: ["docs/runbooks/redis.md#memory-pressure", "docs/api/conventions.md#authentication"]}
  - {query: "we uploaded what things cost now but the till still charges the old amount", expect: "docs/runbooks/redis.md#stale-catalog-cache"}
  - {query: "someone double-clicked and we billed them twice, how do I stop that", expect: "docs/api/conventions.md#idempotency"}
  - {query: "I only get the first twenty back, where's the rest", expect: "docs/api/conventions.md#pagination"}
  - {query: "their server was down over the weekend and now they never hear from us", expect: "docs/api/webhooks.md#retries-and-suspension"}
  - {query: "my one-off script finds nothing even though I know the data is there", expect: "docs/decisions/0001-tenancy.md#consequences"}
  - {query: "early morning visits are being counted as yesterday's", expect: ".cursor/rules/backend.mdc#dates-and-times"}
  - {query: "it's green on my laptop but goes red on the build server", expect: "docs/guides/local-dev.md#running-tests"}
  - {query: "the page is totally blank on the ancient computer at the front desk", expect: ".cursor/rules/frontend.mdc#browser-support"}
  - {query: "the sale I just rang up isn't in today's numbers yet", expect: "docs/runbooks/postgres.md#replica-lag"}
  - {query: "is it OK to push this live on a Friday afternoon", expect: ["docs/runbooks/deploy.md#release-window", "docs/runbooks/deploy.md#hotfixes"]}
  - {query: "will changing a huge table freeze the app for everyone", expect: ".agents/skills/db-migration/SKILL.md#avoid-long-locks"}

  # English question, Chinese doc
  - {query: "the nurse got her password wrong a bunch of times and now can't get in", expect: ["docs/guides/permissions.md#登录锁定", "docs/registry/error-codes.md#错误码表"]}
  - {query: "a patient wants us to wipe everything we have on him, can we", expect: "docs/guides/patients.md#注销与保留期限"}
  - {query: "do we get a heads-up before the meds go out of date", expect: "docs/decisions/0004-batches.md#效期预警"}

  # Absent
  - {query: "医生这个月的提成是怎么算的", absent: true}
  - {query: "病人想在家跟大夫视频看病，怎么弄", absent: true}
  - {query: "化验仪器出的结果怎么自动传进来", absent: true}
  - {query: "放疫苗的冰箱温度高了会不会报警", absent: true}
  - {query: "药能不能快递到病人家里", absent: true}
  - {query: "how do I get paid back for my conference ticket", absent: true}
  # These are absent too, but docmap has wrongly called their replies ok. The baseline accepts that.
  - {query: "the iPhone app got rejected from the store, what now", absent: true}
  - {query: "where do doctors look at a patient's x-rays", absent: true}
