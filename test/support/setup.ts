import './environment';

// aws-cdk-lib's template validator costs seconds in each process. The end-to-end suite runs it.
process.env.CDK_VALIDATION = 'false';
