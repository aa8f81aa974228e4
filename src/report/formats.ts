export const REPORT_FORMATS = ['md', 'html', 'junit', 'tap', 'github'] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];
