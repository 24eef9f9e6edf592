// Two subnets that overlap, written without this library.
import { App, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';

const stack = new Stack(new App(), 'Faulty');
const vpc = new ec2.CfnVPC(stack, 'Vpc', { cidrBlock: '10.99.0.0/16' });
new ec2.CfnSubnet(stack, 'Large', { vpcId: vpc.ref, cidrBlock: '10.99.0.0/20' });
new ec2.CfnSubnet(stack, 'Small', { vpcId: vpc.ref, cidrBlock: '10.99.1.0/24' });
